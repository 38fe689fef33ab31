/** Looks at sources outside any load: finds their tables, and has them profiled. */
package io.starwright.routes.survey;
