/** Metrics, the status page and timelines. */
package grotto.server.status;
