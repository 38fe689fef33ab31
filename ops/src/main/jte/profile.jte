@import io.starwright.ops.console.Page
@import io.starwright.warehouse.profile.Profile
@import io.starwright.warehouse.profile.TableProfile
@param Page page
@param Profile profile
@param TableProfile table
@template.layout(page = page, title = "Profile of " + table.name(), section = "Profile", content = @`
  <div class="title">
    <h1>Profile</h1><a class="button" href="/profile.html">Download</a>
    <p>What the sources held at ${page.time(profile.takenAt())}. <code>starwright profile</code> takes a new one.</p>
  </div>
  @template.profiles.tables(profile, index -> page.with("table", profile.tables().get(index).name()) + "#table")
  @template.profiles.table(profile, table, "table")
`)
