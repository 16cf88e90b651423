/** The {@code grotto filecoin} commands. */
package grotto.app.filecoin;
