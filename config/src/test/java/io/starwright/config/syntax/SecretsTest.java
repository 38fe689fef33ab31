package io.starwright.config.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void blotsSecretsOutHoweverTheyAreWritten() {
    assertThat(
            Secrets.mask(
                """
                name: 😀
                warehouse:
                  password: a, b # the owner's
                mail: { user: password, password: 'x}y', to: [ops@example.com] }
                console:
                  oidc:
                    client_secret: |
                      two
                      lines
                    viewer: all
                sources:
                  erp: { url: "jdbc:mariadb://db/erp?user=a&password=hunter2&x=1", tables: { password: t } }
                  web: { url: "https://example.com", headers: { X-Key: abc }, tables: { t: "t.csv?api_key=${KEY}" } }
                columns: { password: text }
                """))
        .isEqualTo(
            """
            name: 😀
            warehouse:
              password: "***" # the owner's
            mail: { user: password, password: "***", to: [ops@example.com] }
            console:
              oidc:
                client_secret: "***"
                viewer: all
            sources:
              erp: { url: "jdbc:mariadb://db/erp?user=a&password=xxx&x=1", tables: { password: t } }
              web: { url: "https://example.com", headers: { X-Key: "***" }, tables: { t: "t.csv?api_key=${KEY}" } }
            columns: { password: text }
            """);
  }

  @Test
  void blotsOutThoseOfAWarehouseOnTrino() {
    assertThat(
            Secrets.mask(
                """
                warehouse:
                  url: "jdbc:trino://t/dw?ledger=jdbc:postgresql://p/l%3Fpassword%3Dhunter%25262%26user%3Detl&storage=s3://lake"
                  ledger: { url: "jdbc:postgresql://p/l?password=hunter3", password: hunter4 }
                  storage: { key: hunter5, secret: hunter6 }
                """))
        .doesNotContain("hunter", "262")
        .contains("%26user%3Detl&storage=s3://lake");
  }
}
