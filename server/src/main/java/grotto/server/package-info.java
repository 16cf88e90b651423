/** The daemon's settings and life cycle. */
package grotto.server;
