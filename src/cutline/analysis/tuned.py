"""The constants that were set by simulation rather than derived, and what each one does.

docs/methods.md describes the methods that use them, and docs/simulation.md how well those hold.
"""

# A sample shows lighter tails than its population has, so Satterthwaite's df is multiplied by this.
SEEN_TAILS = 0.7
# The fewest degrees of freedom that a sample's tails can bring about.
HEAVIEST_TAILS_DF = 6.0

# This part of a heavy, top-scoring negative widens a test of average precision.
UNSEEN_NEGATIVE = 0.15
# A class average takes this part of that: a class that lacks such a row is offset by one that has it.
UNSEEN_IN_AN_AVERAGE = 0.7

# People's checks may have missed this many of a judge's errors.
UNSEEN_JUDGE_ERRORS = 3.0

# From this skewness of its rows on, a mean's tail counts as wholly heavy.
HEAVY_SKEWNESS = 5.0
# The mean's own skewness when about six rows set its variance. Below it, the extension fades.
FEW_ROWS_SKEWNESS = 0.4
# The furthest that a heavy tail extends a limit, in margins of error.
MOST_EXTENSION = 2.0

# With fewer rows, equal quantiles may be chance, so a quantile's upper limit is left open.
FEW_TO_ALL_TIE = 50
# Below this sum of squared errors, a logistic fit is far from linear, so its limits are left open.
FEWEST_ERRORS = 3.0
# ECE's bias, at most, over how far the bins' gaps fall short of their standard errors.
ECE_MOST_BIAS = 1.75
# A curve's mean absolute error over its root mean square: 0.8 if normal, and never above 1.
ICI_MEAN_ERROR = 0.85

# The score interval's cautious variance counts for this many rows seen out of order.
PRIOR_ROWS = 2.0
# That variance for an area under the ROC curve, over θ(1 − θ)(1/positives + 1/negatives).
CAUTIOUS_AUC_VARIANCE = 0.55
# The optimism of each class's average precision, in positives.
PRECISION_OPTIMISM = 1.5

# The optimism of KS, in standard deviations of the gap's change among the thresholds near the best:
# at a sharp peak, and on a flat curve.
KS_PEAK_OPTIMISM = 0.5
KS_FLAT_OPTIMISM = 1.1
# The share of KS's upper margin that a flat curve's optimism replaces.
KS_FLAT_DISCOUNT = 0.7

# One rate at a bound on another. The curve's slope is read over this many standard errors each way.
CHORD_ERRORS = 1.5
# Each class's bias in an average, at most, in rows of the bounded rate.
BOUND_OPTIMISM = 1.0
BOUND_PESSIMISM = 0.5

# Units are even enough for DeLong's test if Kish's effective number is this share of them.
EVEN_UNITS = 0.8
# With weights or clusters a promise's standard errors grow by this, as their widening is an estimate.
UNEVEN_WEIGHTS = 1.05

# A slice is tested by the normal approximation from this many effective rows, this many of each
# class (or in a proportion's denominator), and this many clusters.
FEWEST_ROWS = 20
FEWEST_OF_A_KIND = 10
FEWEST_CLUSTERS = 5

# The gate's test of a few rows' errors.
# This share of the larger MAE is added to every error, so that an error of 0 has a logarithm.
NEGLIGIBLE_ERROR = 0.02
# The least standard deviation of the log ratios of errors: about that of independent normal errors.
LOG_RATIO_DEVIATION = 1.0
