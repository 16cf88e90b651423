/** The job service without the daemon's listeners, for adapters that run as their own process. */
package grotto.server.embedded;
