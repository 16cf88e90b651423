/** An HTTP/1.1 listener on Netty, with the access rules, limits and errors of every HTTP port. */
package grotto.server.http;
