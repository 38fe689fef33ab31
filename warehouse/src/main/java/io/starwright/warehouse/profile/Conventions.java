package io.starwright.warehouse.profile;

import io.starwright.config.model.DecimalMark;
import io.starwright.warehouse.input.Extract;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table spells what can be read in two ways, as far as its settings or its columns say.
 *
 * @param customary the decimal mark that goes with its separator, for when nothing else tells
 */
record Conventions(
    @Nullable DecimalMark decimal, DecimalMark customary, @Nullable DateOrder dates) {

  /** Whether 03/04/2024 is in April or in March. */
  enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
  }

  static Conventions of(Extract.Table table) {
    return new Conventions(
        // A number that has a type is written with a point, whatever the table's texts have.
        table.source().format().hasTypes() ? null : table.source().decimal(),
        table.punctuation().containsValue(Extract.Punctuation.SEMICOLON_SEPARATED)
            ? DecimalMark.COMMA
            : DecimalMark.POINT,
        null);
  }

  /** One program wrote the whole table, so what its columns agree on holds for the others too. */
  Conventions learn(List<Conventions> shown) {
    return new Conventions(
        decimal != null ? decimal : agreed(shown, Conventions::decimal),
        customary,
        agreed(shown, Conventions::dates));
  }

  private static <T> @Nullable T agreed(
      List<Conventions> shown, Function<Conventions, @Nullable T> aspect) {
    List<T> found =
        shown.stream().flatMap(one -> Stream.ofNullable(aspect.apply(one))).distinct().toList();
    return found.size() == 1 ? found.get(0) : null;
  }
}
