package io.starwright.config.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
  private static final ZoneId BUDAPEST = ZoneId.of("Europe/Budapest");

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a skipped time falls an hour later       | 30 2 * * *    | 2024-03-30T00:00Z | 2024-03-30T01:30Z 2024-03-31T01:30Z 2024-04-01T00:30Z
          a search from inside the delay finds it  | 30 2 * * *    | 2024-03-31T01:10Z | 2024-03-31T01:30Z 2024-04-01T00:30Z
          two times that a gap joins count once    | 30 2,3 * * *  | 2024-03-31T00:00Z | 2024-03-31T01:30Z 2024-04-01T00:30Z
          a repeated time counts once              | 30 2 * * *    | 2024-10-26T12:00Z | 2024-10-27T00:30Z 2024-10-28T01:30Z
          nor does it come again after a restart   | 30 2 * * *    | 2024-10-27T01:10Z | 2024-10-28T01:30Z
          hourly keeps its pace in autumn          | 15 * * * *    | 2024-10-26T23:30Z | 2024-10-27T00:15Z 2024-10-27T01:15Z 2024-10-27T02:15Z
          and in spring                            | 0 * * * *     | 2024-03-30T23:30Z | 2024-03-31T00:00Z 2024-03-31T01:00Z 2024-03-31T02:00Z
          weekdays count from Sunday as 0          | 0 6 * * 1-5   | 2024-01-05T00:00Z | 2024-01-05T05:00Z 2024-01-08T05:00Z
          names can be written out                 | 0 6 * * Monday-Friday | 2024-01-05T00:00Z | 2024-01-05T05:00Z 2024-01-08T05:00Z
          Sunday is also 7                         | 0 6 * * 6-7   | 2024-01-05T00:00Z | 2024-01-06T05:00Z 2024-01-07T05:00Z 2024-01-13T05:00Z
          a step over the week starts on Sunday    | 0 6 * * */3   | 2024-01-07T00:00Z | 2024-01-07T05:00Z 2024-01-10T05:00Z 2024-01-13T05:00Z
          Quartz's own form has seconds and more   | 0 0 6 L * ?   | 2024-02-01T00:00Z | 2024-02-29T05:00Z 2024-03-31T04:00Z
          """)
  void givesItsTimes(String story, String text, String start, String expected) {
    Cron cron = new Cron(text, BUDAPEST);
    List<Instant> times =
        Stream.of(expected.split(" ")).map(time -> OffsetDateTime.parse(time).toInstant()).toList();

    assertThat(
            Stream.iterate(
                    OffsetDateTime.parse(start).toInstant(), time -> cron.next(time).orElseThrow())
                .skip(1)
                .limit(times.size()))
        .as(story)
        .containsExactlyElementsOf(times);
  }

  @Test
  void aDeadlineIsTheFirstSuchTimeAfterTheNextFiring() {
    Schedule.Trigger evenings = new Schedule.Trigger.Timed(new Cron("0 22 * * *", BUDAPEST));
    Schedule.Deadline morning = new Schedule.Deadline.By(LocalTime.of(7, 0));
    Instant lastLoad = Instant.parse("2024-01-01T21:00:05Z");

    assertThat(
            new Schedule("nightly", evenings, BUDAPEST, Set.of(), morning).deadlineAfter(lastLoad))
        .hasValue(Instant.parse("2024-01-03T06:00:00Z"));
    assertThat(
            new Schedule(
                    "files",
                    new Schedule.Trigger.Arrival(Duration.ofSeconds(5)),
                    BUDAPEST,
                    Set.of(),
                    morning)
                .deadlineAfter(lastLoad))
        .hasValue(Instant.parse("2024-01-02T06:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 6 * * MON–FRI",
        "0 6 * * MON;FRI",
        "0 6 * * TUES-THURS",
        "0 6 * JAN/3 *",
        "0 6 * * 1/2",
        "0 9–17 * * *",
        "0 2:30 * * *",
        "0 0 2 ? * MON-FRI/2"
      })
  void refusesWhatQuartzWouldReadInPart(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Cron(text, BUDAPEST).next(Instant.EPOCH));
  }
}
