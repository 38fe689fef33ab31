/** The web console and the JSON API. The pages' templates are under {@code src/main/jte}. */
package io.starwright.ops.console;
