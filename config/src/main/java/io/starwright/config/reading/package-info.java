/** Turns the entries of a model file into a model, and checks that its parts fit together. */
package io.starwright.config.reading;
