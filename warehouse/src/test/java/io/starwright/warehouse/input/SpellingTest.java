package io.starwright.warehouse.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.TimeFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1,234.5|1234.5|",
        "1.234,5||1234.5",
        "1,234|1234|1.234",
        "0,234||0.234",
        "12,34,567.8|1234567.8|",
        "1\u00A0234,5||1234.5",
        "1'234|1234|1234",
        "(12)|-12|-12",
        "12.5-|-12.5|",
        "−3|-3|-3",
        "１２|12|12",
        "1.5E+3|1500|",
        "1,23,4||",
        "10²||",
        "$5||",
        "--1||",
        "-||",
        "1e9999||"
      })
  void readsNumbersUnderBothConventions(String text, String withPoint, String withComma) {
    assertThat(NumberSpelling.read(text, null)).isEqualTo(new Readings(withPoint, withComma));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "03/04/2024|2024-04-03|2024-03-04",
        "31.01.2024|2024-01-31|",
        "1/31/2024||2024-01-31",
        "2024. 01. 31.|2024-01-31|2024-01-31",
        "Jan 31, 2024|2024-01-31|2024-01-31",
        "31-JAN-2024|2024-01-31|2024-01-31",
        "20240131|2024-01-31|2024-01-31",
        "30/02/2024||",
        "45322||",
        "2024/1/5 12:05 am|2024-01-05T00:05:00.000000|2024-01-05T00:05:00.000000",
        "2024-01-05 7:00:00,5"
            + " UTC|2024-01-05T07:00:00.500000+00:00|2024-01-05T07:00:00.500000+00:00",
        "2024-01-05 13:00 PM||"
      })
  void readsTimesWithDayOrMonthFirst(String text, String dayFirst, String monthFirst) {
    assertThat(new TimeSpelling(null).read(text)).isEqualTo(new Readings(dayFirst, monthFirst));
  }

  @Test
  void leavesTwoDigitYearsToAFormat() {
    assertThat(new TimeSpelling(null).read("31/01/24")).isEqualTo(Readings.UNSETTLED);
    assertThat(new TimeSpelling(new TimeFormat("dd/MM/yy")).read("31/01/24"))
        .isEqualTo(Readings.certain("2024-01-31"));
  }

  @Test
  void neverMovesADayThatDoesNotExist() {
    assertThat(new TimeSpelling(new TimeFormat("dd/MM/yyyy")).read("30/02/2024"))
        .isEqualTo(Readings.NONE);
  }
}
