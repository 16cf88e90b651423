/** The keys that clients may name, and their files. */
package grotto.server.keys;
