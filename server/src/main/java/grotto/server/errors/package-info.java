/** Failures as clients see them, whatever the transport. */
package grotto.server.errors;
