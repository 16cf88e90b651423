/** Valid requests of any size, made in seconds and without sealing, for tests and benchmarks. */
package grotto.filecoin.sample;
