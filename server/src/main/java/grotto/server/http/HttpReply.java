package grotto.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Map;

/** A response. No reply permits another origin to read, embed or frame it. */
public record HttpReply(int status, String contentType, String body, Map<String, String> headers) {
  public static HttpReply ok(String contentType, String body) {
    return new HttpReply(200, contentType, body, Map.of());
  }

  public static HttpReply json(String body) {
    return ok("application/json", body);
  }

  FullHttpResponse toResponse() {
    byte[] bytes = body.getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.wrappedBuffer(bytes));
    response
        .headers()
        .set("Content-Type", contentType)
        .set("Content-Length", bytes.length)
        .set("Cache-Control", "no-store")
        .set("X-Content-Type-Options", "nosniff")
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set(
            "Content-Security-Policy",
            "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'");
    headers.forEach(response.headers()::set);
    return response;
  }
}
