/** {@code grotto client}. */
package grotto.app.daemon.client;
