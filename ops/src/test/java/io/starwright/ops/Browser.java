package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, used as a person would: by what things say. */
final class Browser implements AutoCloseable {
  private final WebDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1300,1600",
                "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    // With the driver named, Selenium downloads nothing.
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    driver.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() ->
            new IllegalStateException("The console's tests need " + program + " on the PATH."));
  }

  Browser open(String address) {
    driver.get(address);
    return this;
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  Browser type(String selector, String text) {
    find(selector).clear();
    find(selector).sendKeys(text);
    return this;
  }

  /** Clicks the first link or button whose text starts so. */
  Browser click(String text) {
    driver
        .findElement(
            By.xpath(
                "//*[self::a or self::button or self::summary][starts-with(normalize-space(), \""
                    + text
                    + "\")]"))
        .click();
    return this;
  }

  /** Waits until the page shows a text. */
  Browser sees(String text) {
    Server.soon()
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(() -> assertThat(find("body").getText()).contains(text));
    return this;
  }

  /** Sends a form from the page, with its cookies, and returns the answer's status and text. */
  String post(String path, String form) {
    return (String)
        ((org.openqa.selenium.JavascriptExecutor) driver)
            .executeScript(
                "return fetch(arguments[0], { method: 'POST', body: new"
                    + " URLSearchParams(arguments[1]) }).then(async answer => answer.status + await"
                    + " answer.text())",
                path,
                form);
  }

  String html() {
    return driver.getPageSource();
  }

  /** What scripts have thrown and what the pages' own policy has blocked, since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
