package io.starwright.ops.demo;

import java.text.Normalizer;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What the grocer's web shop and its invoicing know of some people who also have a card. */
final class OtherSystems {

  private OtherSystems() {}

  /** The web shop has the same mail addresses, no accents, and the phone numbers. */
  static List<String> accounts(Map<String, Shop.Customer> customers) {
    return Stream.concat(
            Stream.of("login,full_name,mail,phone"),
            customers.entrySet().stream()
                .filter(customer -> number(customer.getKey()) % 4 == 3)
                .map(customer ->
                    String.join(
                        ",",
                        login(customer.getKey()),
                        Normalizer.normalize(customer.getValue().name(), Normalizer.Form.NFD)
                            .replaceAll("\\p{M}", ""),
                        Shop.email(customer.getKey()).toUpperCase(Locale.ROOT),
                        "+36 1 555 " + number(customer.getKey()))))
        .toList();
  }

  static List<String> orders(LocalDate date) {
    return List.of(
        "order,placed_at,login,amount",
        date.getDayOfYear()
            + ","
            + date
            + " 21:00:00,"
            + login(Shop.BRIDE)
            + ","
            + (20 + date.getDayOfMonth())
            + ".50");
  }

  /** Invoicing has no mail address, so only a name and a birthday tell who its clients are. */
  static List<String> clients() {
    return List.of(
        "client_no,client,birthday,vat_number",
        "501,PETER VARGA," + Shop.born(Shop.MOVER) + ",HU20000501",
        "502,Anna Kovats," + Shop.born(Shop.BRIDE) + ",HU20000502",
        "503,Imre Fekete,1955-08-20,HU20000503");
  }

  private static String login(String card) {
    return "user" + number(card) % 100;
  }

  private static int number(String card) {
    return Integer.parseInt(card.substring(1));
  }
}
