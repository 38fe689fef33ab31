package io.starwright.ops.console;

import io.javalin.http.Context;
import io.starwright.routes.files.Failures;
import io.starwright.workflows.Planner;
import io.starwright.workflows.server.Job;
import io.starwright.workflows.server.Station;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Tells people and programs what has come of the work that they asked for. */
final class JobPages {
  private static final int USUAL_WAIT_SECONDS = 10;
  private static final int LONGEST_WAIT_SECONDS = 600;
  private static final Duration FORM_PATIENCE = Duration.ofSeconds(3);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(25);

  private final Station station;
  private final Pages pages;
  private final JobViews views;

  JobPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
    this.views = new JobViews(station);
  }

  void addTo(Router router) {
    router.page("/jobs/{job}", this::show);
    router.page(
        "/api/jobs/{job}",
        context ->
            send(
                context,
                view(
                    context,
                    context.queryParam("wait") == null ? Duration.ZERO : patience(context))));
  }

  /** How long a request waits for its job. */
  static Duration patience(Context context) {
    return Router.isApi(context)
        ? Duration.ofSeconds(
            Math.min(
                LONGEST_WAIT_SECONDS,
                Input.number(Input.query(context, "wait"), USUAL_WAIT_SECONDS)))
        : FORM_PATIENCE;
  }

  private Optional<Job<?>> own(Context context) {
    return station.jobs().stream()
        .filter(job -> job.id().equals(context.pathParam("job")))
        .findFirst();
  }

  private JobView view(Context context, Duration patience) {
    return own(context)
        .map(job -> await(job, patience))
        .or(() -> views.elsewhere(context.pathParam("job"), patience))
        .orElseThrow(() -> Refusal.notFound("such job any more"));
  }

  private JobView await(Job<?> job, Duration patience) {
    job.await(patience);
    return views.of(job);
  }

  private static void send(Context context, JobView job) {
    Router.send(context.status(job.status()), job.json());
  }

  /** Answers the request that has asked for a job. */
  void follow(Context context, Job<?> job, Duration patience) {
    views.share(job);
    if (Router.isApi(context)) {
      send(context, await(job, patience));
      return;
    }
    // A person is shown a page as soon as there is a load to watch, be it this job's or one that is
    // ahead of it.
    Instant limit = Instant.now().plus(patience);
    while (station.running().isEmpty() && Instant.now().isBefore(limit) && !job.isOver()) {
      job.await(LOOK_AGAIN);
    }
    String next = Pages.local(context.formParam("next"), Pages.back(context));
    if (job.failure().isPresent()) {
      pages.returnWithError(context, Failures.describe(job.failure().get()));
    } else if (!moveOn(context, views.of(job), next)) {
      Pages.redirect(context, "/jobs/" + job.id() + "?next=" + Page.encode(next));
    }
  }

  /**
   * Leads to the page that shows a job's outcome better than its own, and says whether there is
   * one.
   */
  private boolean moveOn(Context context, JobView job, String next) {
    if (job.loadId() != null && job.state() != Job.State.FAILED) {
      Pages.redirect(context, "/loads/" + job.loadId());
    } else if (job.outcome() != null) {
      pages.redirect(context, next, Flash.done(job.outcome()));
    } else {
      return false;
    }
    return true;
  }

  private void show(Context context) {
    JobView job = view(context, Duration.ZERO);
    String next = Pages.local(context.queryParam("next"), "/");
    if (own(context).flatMap(Job::result).orElse(null) instanceof Planner.Plan plan) {
      pages.render(context, "plan", Map.of("plan", plan));
    } else if (!moveOn(context, job, next)) {
      pages.render(context, "job", Map.of("job", job, "next", next, "ahead", station.running()));
    }
  }
}
