import java.lang.management.ManagementFactory;
import java.util.Arrays;
import weka.attributeSelection.CfsSubsetEval;
import weka.attributeSelection.GainRatioAttributeEval;
import weka.attributeSelection.GreedyStepwise;
import weka.attributeSelection.Ranker;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.supervised.attribute.AttributeSelection;
import weka.filters.supervised.attribute.Discretize;

/** Prints Weka's answers for an ARFF table, a JSON value a line. Driven by weka.py. */
public class WekaOracle {
    public static void main(String[] arguments) throws Exception {
        Instances table = DataSource.read(arguments[0]);
        table.setClassIndex(table.numAttributes() - 1);
        if (arguments.length == 1) {
            printFilters(table);
            return;
        }
        int folds = Integer.parseInt(arguments[3]);
        for (String fold : arguments[4].split(",")) {
            Instances train = new Instances(table, 0), test = new Instances(table, 0);
            for (int cell = 0; cell < table.numInstances(); cell++) {
                (cell % folds == Integer.parseInt(fold) ? test : train).add(table.instance(cell));
            }
            for (String selection : arguments[2].split(",")) {
                printFold(train, test, arguments[1].split(","), selection, fold);
            }
        }
    }

    /** Cut points under each encoding, gain ratios, and the CFS subset. */
    static void printFilters(Instances table) throws Exception {
        int columns = table.numAttributes() - 1;
        for (boolean better : new boolean[] {false, true}) {
            Discretize filter = new Discretize();
            filter.setUseBetterEncoding(better);
            filter.setInputFormat(table);
            Filter.useFilter(table, filter);
            double[][] cuts = new double[columns][];
            Arrays.setAll(cuts, filter::getCutPoints);
            System.out.println(Arrays.deepToString(cuts));
        }
        GainRatioAttributeEval gain = new GainRatioAttributeEval();
        gain.buildEvaluator(table);
        double[] ratios = new double[columns];
        for (int column = 0; column < columns; column++) {
            ratios[column] = gain.evaluateAttribute(column);
        }
        System.out.println(Arrays.toString(ratios));
        CfsSubsetEval merit = cfs();
        merit.buildEvaluator(table);
        System.out.println(Arrays.toString(new GreedyStepwise().search(merit, table)));
    }

    static CfsSubsetEval cfs() throws Exception {
        CfsSubsetEval merit = new CfsSubsetEval();
        merit.setOptions(new String[] {"-L"});
        return merit;
    }

    /** Selects once, then prints each model's probabilities with the CPU seconds since the line before. */
    static void printFold(Instances train, Instances test, String[] models, String selection, String fold)
            throws Exception {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        if (!selection.equals("none")) {
            Ranker ranker = new Ranker();
            ranker.setNumToSelect(Math.min(500, train.numAttributes() - 1));
            AttributeSelection filter = new AttributeSelection();
            filter.setEvaluator(selection.equals("cfs") ? cfs() : new GainRatioAttributeEval());
            filter.setSearch(selection.equals("cfs") ? new GreedyStepwise() : ranker);
            filter.setInputFormat(train);
            train = Filter.useFilter(train, filter);
            test = Filter.useFilter(test, filter);
        }
        for (int model = 0; model < models.length; model++) {
            String[] words = Utils.splitOptions(models[model]);
            Classifier classifier =
                    Classifier.forName("weka.classifiers." + words[0], Arrays.copyOfRange(words, 1, words.length));
            classifier.buildClassifier(train);
            double[][] shares = new double[test.numInstances()][];
            for (int cell = 0; cell < shares.length; cell++) {
                shares[cell] = classifier.distributionForInstance(test.instance(cell));
            }
            long now = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            System.out.println("[" + fold + ", " + model + ", \"" + selection + "\", " + (now - start) / 1e9 + ", "
                    + Arrays.deepToString(shares) + "]");
            start = now;
        }
    }
}
