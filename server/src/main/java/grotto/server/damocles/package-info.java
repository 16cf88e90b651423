/** Damocles's protocol for external processors. */
package grotto.server.damocles;
