package dev.worldstore.cli.input;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Box;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Times, numbers, boxes and dimensions as people write them. */
class SpellingsTest {
  private static final Instant NOW = Instant.parse("2024-05-01T12:00:00Z");

  @Test
  void oneMomentHasManySpellings() {
    List<String> spellings =
        List.of(
            "2015-10-24T21:19:00Z",
            "2015-10-24 21:19",
            "2015-10-24 21:19:00.000000 UTC",
            "2015-10-25T02:49:00+05:30",
            "2015-10-24 17:19:00 -0400",
            "2015-10-24 23:19:00+02",
            "2015-10-24 23:19 GMT+2",
            "2015-10-24T23:19+02:00[Europe/Paris]",
            "2015/10/24 21:19:00",
            "20151024T211900Z",
            "20151024211900",
            "24.10.2015 21:19",
            "24/10/2015, 21:19:00",
            "10/24/15 9:19\u202fPM",
            "24-Oct-2015 21:19",
            "October 24th, 2015 at 9:19 p.m.",
            "Sat, 24 Oct 2015 21:19:00 GMT",
            "1445721540",
            "1445721540000",
            "42301.8881944444");
    assertThat(spellings)
        .allSatisfy(text -> assertThat(Times.moment(text, NOW)).isEqualTo("2015-10-24T21:19:00Z"));
  }

  @Test
  void edgesOfTheClockAndCalendar() {
    assertThat(Times.moment("2024-02-29", NOW)).isEqualTo("2024-02-29T00:00:00Z");
    assertThat(Times.moment("2024-02-29 12:05 am", NOW)).isEqualTo("2024-02-29T00:05:00Z");
    assertThat(Times.moment("2024-02-29 12 pm", NOW)).isEqualTo("2024-02-29T12:00:00Z");
    assertThat(Times.moment("2024-02-29T01:02:03,25Z", NOW)).isEqualTo("2024-02-29T01:02:03.250Z");
    assertThat(Times.moment("01.02.2024", NOW)).isEqualTo("2024-02-01T00:00:00Z");
    assertThat(Times.moment("02/02/2024", NOW)).isEqualTo("2024-02-02T00:00:00Z");
    assertThat(Timestamp.parse("2024-07-01 14:00", ZoneId.of("Europe/Paris")))
        .isEqualTo(Timestamp.parse("2024-07-01T12:00Z", ZoneId.of("Asia/Tokyo")));
  }

  @Test
  void whatIsNoTimeIsRefused() {
    for (String text :
        List.of(
            "2023-02-29",
            "13/13/2024",
            "2024-01-01 25:00",
            "2024-01-01 13:00 pm",
            "12:30",
            "7",
            "1 Foo 2024",
            "2024-01-01 10:00 CST")) {
      assertThatThrownBy(() -> Timestamp.parse(text, UTC), "%s", text).isInstanceOf(BadInput.class);
    }
    assertThatThrownBy(() -> Times.moment("01/02/2024", NOW)).hasMessageContaining("ambiguous");
  }

  @Test
  void agesCountBackFromNow() {
    assertThat(Times.moment("2h", NOW)).isEqualTo("2024-05-01T10:00:00Z");
    assertThat(Times.moment("1d12h", NOW)).isEqualTo("2024-04-30T00:00:00Z");
    assertThat(Times.moment("1.5 Hours ago", NOW)).isEqualTo("2024-05-01T10:30:00Z");
    assertThat(Times.moment("now", NOW)).isEqualTo(NOW);
    assertThat(Times.duration("1m500ms")).isEqualTo(Duration.ofMillis(60_500));
    assertThatThrownBy(() -> Times.duration("2 months")).hasMessageContaining("not a duration");
  }

  @Test
  void wholeNumbers() {
    Map.of(
            "+12",
            12,
            "12.0",
            12,
            "-1.2E+03",
            -1200,
            "1\u00a0200",
            1200,
            "1,200,000",
            1_200_000,
            "\uff11\uff12",
            12,
            "0.000",
            0,
            "-2147483648",
            Integer.MIN_VALUE)
        .forEach((text, value) -> assertThat(Coordinates.wholeNumber(text)).isEqualTo(value));
    Map.of(
            "1.200",
            "ambiguous",
            "12,000",
            "ambiguous",
            "12.5",
            "not a whole",
            "NaN",
            "not a whole",
            "(5)",
            "not a whole",
            "2147483648",
            "outside",
            "1e999999999",
            "outside",
            "1e-999999999",
            "not a whole")
        .forEach(
            (text, why) ->
                assertThatThrownBy(() -> Coordinates.wholeNumber(text)).hasMessageContaining(why));
  }

  @Test
  void boxesAndDimensions() {
    assertThat(Coordinates.box("5, -1,9,-5,1,0")).isEqualTo(new Box(0, -5, -1, 0, 5, 1, 9));
    assertThatThrownBy(() -> Coordinates.box("1,2,3")).hasMessageContaining("six numbers");
    assertThat(List.of("Overworld", "minecraft:the_nether", "nether", "minecraft:end", "-7"))
        .map(text -> Dimension.parse(text).id())
        .containsExactly(0, -1, -1, 1, -7);
    assertThatThrownBy(() -> Dimension.parse("moon")).hasMessageContaining("overworld");
  }
}
