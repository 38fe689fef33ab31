@import io.starwright.ops.report.ProfileWords
@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.profile.*
@param ColumnProfile column
@param long rows
!{ColumnProfile.Statistics statistics = column.statistics();}
!{ColumnProfile.Spread spread = statistics == null ? null : statistics.spread();}
<article class="profile-column">
  <div>
    <h3>${column.name()} <span class="tag">${column.typing().type()}</span></h3>
    <div class="meter"><span style="width:${ProfileWords.extent(rows - column.nulls(), rows)}"></span></div>
    <dl>
      <dt>null</dt><dd>${Words.number(column.nulls())} (${ProfileWords.percent(column.nulls(), rows)})</dd>
      <dt>distinct</dt><dd>${Words.number(column.distinct())}</dd>
      @if(statistics != null)
        <dt>min</dt><dd title="${statistics.min()}">${statistics.min()}</dd>
        <dt>max</dt><dd title="${statistics.max()}">${statistics.max()}</dd>
      @endif
      @if(spread != null)
        <dt>median</dt><dd title="quartiles: ${spread.lowerQuartile()} and ${spread.upperQuartile()}">${spread.median()}</dd>
        <dt>mean</dt><dd>${spread.mean()}</dd>
        <dt>deviation</dt><dd>${ProfileWords.deviation(column, spread)}</dd>
      @endif
    </dl>
  </div>
  @if(statistics != null)
    <div>
      @if(spread != null)@template.profiles.histogram("Spread", spread.histogram())@endif
      @template.profiles.histogram("Lengths", column.lengths().distribution())
    </div>
    <div>
      <h4>${column.values().get(0).rows() == 1 ? "Values, all different" : "Commonest values"}</h4>
      <ol class="ranking">
        @for(Frequency value : column.values().subList(0, Math.min(8, column.values().size())))
          <li title="${value.value()}" style="--share:${ProfileWords.extent(value.rows(), column.values().get(0).rows())}"><span>${value.value()}</span><small>${Words.number(value.rows())}</small></li>
        @endfor
      </ol>
    </div>
    <div>
      <h4>Patterns <small>9 digit, A capital, a letters</small></h4>
      <ol class="ranking">
        @for(ColumnProfile.Shape shape : column.patterns().subList(0, Math.min(8, column.patterns().size())))
          <li title="such as ${shape.example()}" style="--share:${ProfileWords.extent(shape.rows(), rows - column.nulls())}"><code>${shape.pattern()}</code><small>${ProfileWords.percent(shape.rows(), rows - column.nulls())}</small></li>
        @endfor
      </ol>
    </div>
  @endif
  @for(String remark : ProfileWords.remarks(column))
    <p class="notice warn">${remark}</p>
  @endfor
</article>
