/** {@code grotto serve}: the command and its configuration. */
package grotto.app.daemon;
