/** What a model file may contain, and the reading of YAML against that grammar. */
package io.starwright.config.syntax;
