package io.starwright.config.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A column of a fact, or of a dimension in its star.
 *
 * @param through null for a column of the fact itself
 */
public record Attribute(@Nullable Join through, String column, ColumnType type) {

  /** As the model writes it: {@code customer.city}. */
  public String path() {
    return through == null ? column : through.path() + "." + column;
  }

  /** As an aggregate names it: {@code customer_city}. */
  public String columnName() {
    return path().replace('.', '_');
  }

  public boolean isOfCalendar() {
    return through != null && through.isToCalendar();
  }

  /** The one of its equals that takes the fewest joins: a dimension's key is in the fact too. */
  public Attribute nearest() {
    return through != null && column.equals(through.key()) ? through.start() : this;
  }

  /** Everything that can be grouped on or measured in a fact's star. */
  public static List<Attribute> allOf(Fact fact) {
    List<Attribute> all = new ArrayList<>();
    fact.columns().forEach(column -> all.add(new Attribute(null, column.name(), column.type())));
    all.add(new Attribute(null, "load_id", ColumnType.INTEGER));
    fact.references().forEach(reference -> follow(null, reference, all));
    Join audit = enter(new Join(null, Audit.DIMENSION, Audit.KEY, Audit.TABLE, Audit.KEY), all);
    Audit.COLUMNS.forEach(
        column -> all.add(new Attribute(audit, column.getKey(), column.getValue())));
    return all;
  }

  private static Join enter(Join join, List<Attribute> all) {
    all.add(join.start());
    all.add(new Attribute(join, join.key(), ColumnType.INTEGER));
    return join;
  }

  private static void follow(@Nullable Join from, Reference reference, List<Attribute> all) {
    String key =
        reference instanceof Reference.ToMember role
            ? role.dimension().keyColumn()
            : CalendarColumn.KEY;
    Join join =
        enter(new Join(from, reference.name(), reference.keyColumn(), reference.table(), key), all);
    BiConsumer<String, ColumnType> add = (name, type) -> all.add(new Attribute(join, name, type));
    if (reference instanceof Reference.ToMember role) {
      Dimension dimension = role.dimension();
      dimension.columns().forEach(column -> add.accept(column.name(), column.type()));
      dimension
          .columnsWith(Scd.WITH_PREVIOUS)
          .forEach(column -> add.accept(column.previousName(), column.type()));
      add.accept(dimension.durableKeyColumn(), ColumnType.INTEGER);
      List.of("is_current", "is_inferred", "is_deleted")
          .forEach(flag -> add.accept(flag, ColumnType.BOOLEAN));
      dimension.outriggers().forEach(outrigger -> follow(join, outrigger.reference(), all));
    } else {
      for (CalendarColumn column : CalendarColumn.values()) {
        add.accept(column.columnName(), column.type());
      }
    }
  }
}
