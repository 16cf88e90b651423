/** Addresses, sockets, and who may connect. */
package grotto.server.net;
