/** The HTTP adapter to the circom service. {@code openapi.json} in this package describes it. */
package grotto.server.rest;
