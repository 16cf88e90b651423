/** Lotus's JSON-RPC protocol for remote workers. */
package grotto.server.lotus;
