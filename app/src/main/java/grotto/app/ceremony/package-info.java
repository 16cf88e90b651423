/** The commands of a phase-2 ceremony. */
package grotto.app.ceremony;
