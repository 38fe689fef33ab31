/** OpenLineage events. Nothing here is loaded unless a project asks for them. */
package io.starwright.routes.lineage;
