/** Trying a project's surroundings before a load depends on them. */
package io.starwright.routes.doctor;
