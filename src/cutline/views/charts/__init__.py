"""What to draw of each result, as charts."""

from cutline.results import charts
from cutline.views.charts import calibration, thresholds, trend, values
from cutline.views.charts.chart import Chart


def chart_of(result: charts.ChartData) -> Chart:
    match result:
        case charts.Curves():
            return thresholds.curve_chart(result)
        case charts.ThresholdTables():
            return thresholds.thresholds_chart(result)
        case charts.Histograms():
            return thresholds.scores_chart(result)
        case charts.Reliability():
            return calibration.calibration_chart(result)
        case charts.NetBenefit():
            return thresholds.decision_chart(result)
        case charts.Differences():
            return values.compare_chart(result)
        case charts.SliceEstimates():
            return values.slices_chart(result)
        case charts.Trend():
            return trend.trend_chart(result)
        case charts.ModelBoxes():
            return values.model_boxes_chart(result)
        case charts.ScoreBoxes():
            return values.score_boxes_chart(result)
        case charts.Scatter():
            return values.scatter_chart(result)
