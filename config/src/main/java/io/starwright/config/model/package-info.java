/** The validated, immutable model of a project. */
package io.starwright.config.model;
