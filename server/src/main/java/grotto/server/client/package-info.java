/** Clients of the daemon, for {@code grotto client} and {@code grotto bench daemon}. */
package grotto.server.client;
