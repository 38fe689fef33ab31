package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.AttributeColumns;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.SqlWords;
import java.util.List;
import java.util.Set;

/**
 * The feed that works out a fact's {@link AttributeColumns}. Its rows have their other declared
 * columns, and each attribute under its path, such as {@code "product.cost"}.
 */
public final class AttributeFeed {

  private AttributeFeed() {}

  public static Feed of(Fact fact) {
    AttributeColumns late = fact.attributeColumns();
    RowRules rules = fact.rules();
    return new Feed(
        fact.table(),
        DimensionInput.MAIN,
        fact.input(),
        concat(
            fact.rowColumns().stream()
                .map(column -> Field.plain(column.name(), column.type()))
                .toList(),
            late.attributes().stream().map(one -> Field.plain(one.path(), one.type())).toList(),
            late.columns().stream().map(column -> flattened(Field.of(column), late)).toList()),
        List.of(),
        Set.of(),
        new RowRules(List.of(), rules.duplicates(), rules.unreadable(), rules.newMembers()),
        Feed.Reading.CHANGED,
        Fact.Resent.FAIL,
        false,
        false);
  }

  /** With each path as one name, a bare name can only mean the fact's own column. */
  private static Field flattened(Field field, AttributeColumns late) {
    Snippet expression = Expressions.expressionOf(field);
    String sql = expression.sql();
    StringBuilder flat = new StringBuilder();
    int copied = 0;
    for (SqlWords.Qualified pair : new SqlWords(sql).qualified()) {
      for (Attribute attribute : late.attributes()) {
        if (AttributeColumns.isNamed(attribute, pair) && pair.qualifier().start() >= copied) {
          flat.append(sql, copied, pair.qualifier().start()).append(quote(attribute.path()));
          copied = pair.name().end();
        }
      }
    }
    Snippet flattened = new Snippet(flat + sql.substring(copied), expression.line());
    return new Field(field.name(), field.type(), new Origin.Computed(flattened), field.meaning());
  }
}
