package io.starwright.config.model;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns of a fact whose {@code sql} reads an attribute of a dimension, be it through another
 * column. They have a value only once a row has its keys, and it changes with the dimension.
 *
 * @param attributes all that they read of dimensions
 */
public record AttributeColumns(List<Column> columns, List<Attribute> attributes) {

  public static AttributeColumns of(Fact fact) {
    Formulas formulas = Formulas.of(fact.declaredColumns());
    List<SqlWords.Qualified> named =
        formulas.byColumn().values().stream()
            .flatMap(sql -> new SqlWords(sql).qualified().stream())
            .toList();
    if (named.isEmpty()) {
      return new AttributeColumns(List.of(), List.of());
    }
    List<Attribute> read =
        readable(fact).stream()
            .filter(attribute -> named.stream().anyMatch(pair -> isNamed(attribute, pair)))
            .toList();
    Set<String> names =
        formulas.dependingOn(pair -> read.stream().anyMatch(attribute -> isNamed(attribute, pair)));
    return new AttributeColumns(
        fact.declaredColumns().stream().filter(column -> names.contains(column.name())).toList(),
        read);
  }

  /** The attributes that a column may read. */
  public static List<Attribute> readable(Fact fact) {
    List<String> roles = fact.sourceReferences().stream().map(Reference::name).toList();
    return Attribute.allOf(fact).stream()
        .filter(one -> one.through() != null && roles.contains(one.through().path()))
        .toList();
  }

  public static boolean isNamed(Attribute attribute, SqlWords.Qualified pair) {
    return attribute.path().equalsIgnoreCase(pair.qualifier().text() + "." + pair.name().text());
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  /** The steps to the dimensions that are read. */
  public List<Join> joins() {
    return attributes.stream().flatMap(one -> Stream.ofNullable(one.through())).distinct().toList();
  }

  public List<Attribute> attributesOf(Join join) {
    return attributes.stream().filter(one -> join.equals(one.through())).toList();
  }
}
