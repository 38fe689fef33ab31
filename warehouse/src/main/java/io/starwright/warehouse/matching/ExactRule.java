package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.asText;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Records match if all their standardized values are equal. */
record ExactRule(Database work, int number, List<Attribute> attributes) implements Rule {

  String key() {
    return "_m_exact" + number;
  }

  @Override
  public List<Prepared> prepared() {
    return List.of(
        Prepared.key(
            key(),
            asText(
                attributes.stream()
                    .map(attribute -> Standardizer.withoutSpaces(attribute.words()))
                    .toList())));
  }

  @Override
  public List<String> blockingKeys(String learned) {
    return List.of("r." + key());
  }

  @Override
  public Rows pairs(Pool pool, String learned) {
    Rows equal = new Blocking(work, pool).byKeys(blockingKeys(learned)).candidates();
    Rows pairs =
        work.work(
            "equal",
            "select _left, _right, cast(1 as double) as _score, true as _is_match,"
                + " cast(null as varchar) as _why from "
                + equal);
    work.discard(equal);
    return pairs;
  }
}
