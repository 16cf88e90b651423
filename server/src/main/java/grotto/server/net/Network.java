package grotto.server.net;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A range of IP addresses. */
public final class Network {
  private final IpSubnetFilterRule rule;

  /** Parses a network such as {@code 10.0.0.0/8}, or one address. */
  public Network(String text) {
    String[] parts = text.split("/", 2);
    InetAddress address = InetAddress.ofLiteral(parts[0]);
    int prefixLength =
        parts.length == 2 ? Integer.parseInt(parts[1]) : 8 * address.getAddress().length;
    rule = new IpSubnetFilterRule(address, prefixLength, IpFilterRuleType.ACCEPT);
  }

  boolean contains(InetSocketAddress peer) {
    return rule.matches(peer);
  }
}
