/**
 * Runs the generators that circom emits with native Java field arithmetic. Internal.
 *
 * <p>A generator is a fixed library of field routines, followed by templates that do little but
 * compute addresses and call that library. The templates are translated to register code in which a
 * library call is one instruction, and interpreted. Unlike generated JVM classes, this needs no
 * cache, has no limit on a function's size, and leaves the JIT only a few methods to compile.
 */
package grotto.circom.interpreter;
