package io.starwright.ops.console;

import io.javalin.http.Context;
import io.javalin.http.TooManyRequestsResponse;
import io.javalin.plugin.bundled.RateLimitPlugin;
import java.util.concurrent.TimeUnit;

/** How many requests of a kind one caller may make in a minute. */
enum RequestRate {
  /** Each takes the hashing of a password. Behind a proxy, all people have one address. */
  STRANGERS_FORMS(120),
  STRANGERS_PAGES(6_000),
  ACCOUNTS(60_000);

  private static final String CALLER = "caller";

  private final int perMinute;

  RequestRate(int perMinute) {
    this.perMinute = perMinute;
  }

  /** By itself it would tell callers apart by a header, which they can choose. */
  static RateLimitPlugin counter() {
    return new RateLimitPlugin(config -> {
      config.setKeyFunction(context -> String.valueOf(context.<String>attribute(CALLER)));
      config.setExceptionFunction((most, _) ->
          new TooManyRequestsResponse(
              "That is over " + most + " such requests in a minute. Try again in a minute."));
    });
  }

  void count(Context context, String caller) {
    context.attribute(CALLER, this + " " + caller);
    try {
      context.with(RateLimitPlugin.class).requestPerTimeUnit(perMinute, TimeUnit.MINUTES);
    } catch (TooManyRequestsResponse refusal) {
      context.header("Retry-After", "60");
      throw refusal;
    }
  }
}
