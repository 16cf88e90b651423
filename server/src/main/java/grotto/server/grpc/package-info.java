/** The gRPC adapter to the job service. */
package grotto.server.grpc;
