package io.starwright.config.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A column of a fact, or of the dimension behind one of its references.
 *
 * @param through null for a column of the fact itself
 */
public record Attribute(@Nullable Reference through, String column, ColumnType type) {

  /** As the model writes it: {@code customer.city}. */
  public String path() {
    return through == null ? column : through.name() + "." + column;
  }

  /** As an aggregate names it: {@code customer_city}. */
  public String columnName() {
    return through == null ? column : through.name() + "_" + column;
  }

  /** Everything that can be grouped on or measured in a fact's star. */
  public static List<Attribute> allOf(Fact fact) {
    List<Attribute> all = new ArrayList<>();
    fact.columns().forEach(column -> all.add(new Attribute(null, column.name(), column.type())));
    all.add(new Attribute(null, "load_id", ColumnType.INTEGER));
    all.add(new Attribute(null, Audit.KEY, ColumnType.INTEGER));
    for (Reference reference : fact.references()) {
      BiConsumer<String, ColumnType> add =
          (name, type) -> all.add(new Attribute(reference, name, type));
      all.add(new Attribute(null, reference.keyColumn(), ColumnType.INTEGER));
      if (reference instanceof Reference.ToMember role) {
        Dimension dimension = role.dimension();
        dimension.columns().forEach(column -> add.accept(column.name(), column.type()));
        dimension
            .columnsWith(Scd.WITH_PREVIOUS)
            .forEach(column -> add.accept(column.previousName(), column.type()));
        add.accept(dimension.keyColumn(), ColumnType.INTEGER);
        add.accept(dimension.durableKeyColumn(), ColumnType.INTEGER);
        List.of("is_current", "is_inferred", "is_deleted")
            .forEach(flag -> add.accept(flag, ColumnType.BOOLEAN));
      } else {
        add.accept(CalendarColumn.KEY, ColumnType.INTEGER);
        for (CalendarColumn column : CalendarColumn.values()) {
          add.accept(column.columnName(), column.type());
        }
      }
    }
    return all;
  }
}
