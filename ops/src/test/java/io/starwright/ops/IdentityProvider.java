package io.starwright.ops;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** An OpenID Connect provider that vouches for whoever a test says. */
final class IdentityProvider implements AutoCloseable {
  /** A token with this claim is signed with a key that is not the provider's. */
  static final String FORGED = "forged";

  final String issuer;
  volatile Map<String, Object> claims = Map.of();
  private final RSAKey key = new RSAKeyGenerator(2048).generate();
  private final Javalin server;
  private volatile String nonce = "";
  private volatile String challenge = "";

  IdentityProvider() throws JOSEException {
    server =
        Javalin.create(
                config -> {
                  config.routes.get("/.well-known/openid-configuration", this::describe);
                  config.routes.get(
                      "/keys", context -> json(context, new JWKSet(key).toJSONObject()));
                  config.routes.get("/authorize", this::authorize);
                  config.routes.post("/token", this::issue);
                })
            .start("127.0.0.1", 0);
    issuer = "http://127.0.0.1:" + server.port();
  }

  private static void json(Context context, Map<String, ?> body) {
    context.contentType("application/json").result(new JsonMapper().writeValueAsString(body));
  }

  private void describe(Context context) {
    json(
        context,
        Map.of(
            "issuer",
            issuer,
            "authorization_endpoint",
            issuer + "/authorize",
            "token_endpoint",
            issuer + "/token",
            "jwks_uri",
            issuer + "/keys",
            "subject_types_supported",
            List.of("public")));
  }

  private void authorize(Context context) {
    nonce = context.queryParam("nonce");
    challenge = context.queryParam("code_challenge");
    context.redirect(
        context.queryParam("redirect_uri") + "?code=one&state=" + context.queryParam("state"));
  }

  private void issue(Context context) throws JOSEException {
    if (!context.basicAuthCredentials().getPassword().equals("shh")
        || !CodeChallenge.compute(
                CodeChallengeMethod.S256, new CodeVerifier(context.formParam("code_verifier")))
            .getValue()
            .equals(challenge)) {
      json(context.status(400), Map.of("error", "invalid_grant"));
      return;
    }
    long now = Instant.now().getEpochSecond();
    JWTClaimsSet.Builder token =
        new JWTClaimsSet.Builder()
            .issuer(issuer)
            .subject("42")
            .audience("console")
            .claim("nonce", nonce)
            .claim("iat", now)
            .claim("exp", now + 300);
    claims.forEach(token::claim);
    SignedJWT signed = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), token.build());
    signed.sign(
        new RSASSASigner(claims.containsKey(FORGED) ? new RSAKeyGenerator(2048).generate() : key));
    json(
        context,
        Map.of("access_token", "unused", "token_type", "Bearer", "id_token", signed.serialize()));
  }

  @Override
  public void close() {
    server.stop();
  }
}
