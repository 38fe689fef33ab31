package io.starwright.ops.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.CandidateKey;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Dependency;
import io.starwright.warehouse.profile.Frequency;
import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.TableProfile;
import io.starwright.warehouse.profile.Typing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A profile's findings in words, which the terminal and the page share. */
public final class ProfileWords {
  private ProfileWords() {}

  /** A share that is never rounded to all or to nothing. */
  public static String percent(long part, long whole) {
    if (part == 0 || part == whole) {
      return part == 0 ? "0%" : "100%";
    }
    double share = 100.0 * part / whole;
    return share < 0.1
        ? "<0.1%"
        : share > 99.9 ? ">99.9%" : String.format(Locale.ROOT, "%.1f%%", share);
  }

  public static String size(TableProfile table) {
    return Words.counted(table.rows(), "row")
        + ", "
        + Words.counted(table.columns().size(), "column")
        + (table.files().size() > 1 ? ", " + Words.counted(table.files().size(), "file") : "");
  }

  /** What a reader must know before trusting the figures. */
  public static List<String> caveats(TableProfile table) {
    List<String> caveats = new ArrayList<>();
    if (table.sampled()) {
      caveats.add(
          "Sample: the figures are those of "
              + Words.counted(table.profiledRows(), "row")
              + " ("
              + percent(table.profiledRows(), table.rows())
              + "), drawn at random from the whole table. Keys are judged on all rows.");
    }
    if (table.raggedRows() > 0) {
      caveats.add(
          "Left out: "
              + Words.counted(table.raggedRows(), "row")
              + " with more or fewer fields than the header, or with totals.");
    }
    if (table.headers().size() > 1) {
      caveats.add(
          "Its files have "
              + table.headers().size()
              + " different headers. A column is null in a file that lacks it.");
    }
    caveats.addAll(table.notes());
    return caveats;
  }

  public static List<String> remarks(ColumnProfile column) {
    Typing typing = column.typing();
    List<String> remarks = new ArrayList<>();
    if (typing.doubt() != null) {
      remarks.add(typing.doubt());
    }
    if (!typing.nullWords().isEmpty()) {
      remarks.add("may mean no value: " + listed(typing.nullWords(), 5));
    }
    if (typing.unreadableRows() > 0) {
      remarks.add(
          "not "
              + typing.type()
              + " in "
              + Words.counted(typing.unreadableRows(), "row")
              + ": "
              + listed(typing.unreadable(), 5));
    }
    return remarks;
  }

  public static String listed(List<Frequency> values, int most) {
    return values.stream()
        .limit(most)
        .map(value -> brief(value.value()) + " (" + Words.number(value.rows()) + ")")
        .collect(joining(", "));
  }

  /** A value that fits beside others on a line. */
  public static String brief(@Nullable String value) {
    if (value == null) {
      return "(null)";
    }
    String line = value.replaceAll("\\s", " ");
    return line.codePointCount(0, line.length()) <= 28
        ? line
        : line.substring(0, line.offsetByCodePoints(0, 27)) + "…";
  }

  public static String range(String from, String to) {
    return from.equals(to) ? from : from + " to " + to;
  }

  public static String lengths(ColumnProfile column) {
    return column.distinct() == 0
        ? ""
        : range(String.valueOf(column.lengths().min()), String.valueOf(column.lengths().max()));
  }

  public static String deviation(ColumnProfile column, ColumnProfile.Spread spread) {
    return BigDecimal.valueOf(spread.deviation())
            .round(new MathContext(5))
            .stripTrailingZeros()
            .toPlainString()
        + (column.type().isTime() ? " days" : "");
  }

  public static String verdict(CandidateKey key) {
    return key.breakingRows() > 0
        ? "empty or repeated in " + Words.counted(key.breakingRows(), "row")
        : key.mayBeChance() ? "unique, perhaps by chance" : "unique";
  }

  /** The columns that follow in every row, by the column that they follow from. */
  public static Map<String, List<String>> unbroken(TableProfile table) {
    return table.dependencies().stream()
        .filter(dependency -> dependency.breakingRows() == 0)
        .collect(
            groupingBy(
                Dependency::determinant,
                LinkedHashMap::new,
                Collectors.mapping(Dependency::dependent, Collectors.toList())));
  }

  public static List<Dependency> broken(TableProfile table) {
    return table.dependencies().stream()
        .filter(dependency -> dependency.breakingRows() > 0)
        .toList();
  }

  public static String target(Inclusion inclusion) {
    return inclusion.parentTable() + " (" + String.join(", ", inclusion.parentColumns()) + ")";
  }

  public static String verdict(Inclusion inclusion) {
    return inclusion.orphanValues() == 0
        ? "no orphans among " + Words.counted(inclusion.values(), "value")
        : Words.counted(inclusion.orphanValues(), "orphan")
            + " among "
            + Words.counted(inclusion.values(), "value")
            + ", in "
            + Words.counted(inclusion.orphanRows(), "row")
            + " ("
            + percent(inclusion.orphanRows(), inclusion.rows())
            + ")";
  }

  /** The length of a bar, for a style. */
  public static String extent(long rows, long most) {
    return String.format(Locale.ROOT, "%.1f%%", most == 0 ? 0 : 100.0 * rows / most);
  }
}
