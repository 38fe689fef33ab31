package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.DuplicateRules.Pick;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes one row of several, with each value picked by its column's rule. */
final class Picks {

  private final Feed feed;
  private final DuplicateRules rules;

  /**
   * Fields that are taken from one row: a reference's parts, and all readings of a source column.
   */
  private final List<List<Field>> blocks = new ArrayList<>();

  Picks(Feed feed) {
    this.feed = feed;
    this.rules = feed.rules().duplicates();
    for (Field field : feed.sourceFields()) {
      List<Field> block = new ArrayList<>();
      for (List<Field> other : List.copyOf(blocks)) {
        if (other.stream().anyMatch(member -> belongTogether(member, field))) {
          blocks.remove(other);
          block.addAll(other);
        }
      }
      block.add(field);
      blocks.add(block);
    }
  }

  private static boolean belongTogether(Field one, Field other) {
    return one.owner().equals(other.owner())
        || !Collections.disjoint(one.sourceNames(), other.sourceNames());
  }

  private List<Field> picked(List<Field> block) {
    return block.stream()
        .filter(
            field -> !feed.key().contains(field.name()) && !field.name().equals(Field.CHANGED_AT))
        .toList();
  }

  private Pick ruleOf(List<Field> block) {
    return block.stream()
        .flatMap(field -> Stream.ofNullable(rules.picks().get(field.owner())))
        .findFirst()
        .orElse(rules.usual());
  }

  /** The fields in which a difference is left to an operator. */
  List<String> undecided() {
    return blocks.stream()
        .filter(block -> ruleOf(block) == Pick.QUARANTINE)
        .flatMap(block -> picked(block).stream())
        .map(Field::name)
        .toList();
  }

  /**
   * Gives some rows the values that are picked from all rows of their group, and its latest time.
   * They keep their keys, and have their other computed columns worked out again.
   */
  String apply(Expressions expressions, Object takers, Object rivals, List<String> group) {
    List<String> counts = new ArrayList<>(List.of("*"));
    Map<String, String> values = new LinkedHashMap<>();
    for (List<Field> block : blocks) {
      Pick rule = ruleOf(block);
      String count = "_count" + blocks.indexOf(block);
      if (rule == Pick.MOST_FREQUENT || rule == Pick.LEAST_FREQUENT) {
        counts.add(
            "count(*) over (partition by "
                + names(concat(group, block.stream().map(Field::name).toList()))
                + ") as "
                + count);
      }
      String order = order(rule, block, count);
      picked(block)
          .forEach(field ->
              values.put(
                  field.name(), "first(" + quote(field.name()) + " order by " + order + ")"));
    }
    if (feed.sourceFields().stream().anyMatch(field -> field.name().equals(Field.CHANGED_AT))) {
      values.put(Field.CHANGED_AT, "max(" + Field.CHANGED_AT + ")");
    }
    String mixed =
        sql("""
        (select t._read, t._file, t._line, t._as_of, t._problem, t._record, t._is_ragged, {keptKey}, {fields} from {takers} t
         join (select {picks} from (select {counts} from {rivals} r) c group by {group}) p on {same})
        """)
            .with(
                "keptKey",
                each(
                    feed.key(),
                    part -> "t." + quote(part) + " as _kept" + feed.key().indexOf(part)))
            .with(
                "fields",
                each(
                    feed.sourceFields(),
                    field ->
                        (values.containsKey(field.name())
                                ? "p._pick" + feed.fields().indexOf(field)
                                : "t." + quote(field.name()))
                            + " as "
                            + quote(field.name())))
            .with("takers", takers)
            .with(
                "picks",
                String.join(
                    ", ",
                    concat(
                        List.of(names(group)),
                        values.entrySet().stream()
                            .map(value ->
                                value.getValue()
                                    + " as _pick"
                                    + feed.fieldNames().indexOf(value.getKey()))
                            .toList())))
            .with("counts", String.join(", ", counts))
            .with("rivals", rivals)
            .with("group", names(group))
            .with("same", same("t", "p", group))
            .text();
    return "(select * replace ("
        + each(feed.key(), part -> "_kept" + feed.key().indexOf(part) + " as " + quote(part))
        + ") from "
        + expressions.addTo(mixed)
        + " m)";
  }

  /** The order that has the row to take from first. */
  private String order(Pick rule, List<Field> block, String count) {
    String given = anyOf(block, Field::isGiven) + " desc, ";
    return switch (rule) {
      case QUARANTINE, FIRST -> "_line";
      case LAST -> "_line desc";
      case EARLIEST -> given + inTime("asc");
      case LATEST -> given + inTime("desc");
      case MOST_FREQUENT -> given + count + " desc, " + inTime("desc");
      case LEAST_FREQUENT -> given + count + ", " + inTime("desc");
    };
  }

  private String inTime(String direction) {
    return Stream.of(
            Stream.ofNullable(rules.order()).map(column -> quote(column.name())),
            Stream.of(Field.CHANGED_AT).filter(feed::has),
            Stream.of("_line"))
        .flatMap(Function.identity())
        .map(value -> value + " " + direction + " nulls last")
        .collect(joining(", "));
  }
}
