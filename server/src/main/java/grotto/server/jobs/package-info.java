/** The transport-neutral job service that every adapter calls. */
package grotto.server.jobs;
