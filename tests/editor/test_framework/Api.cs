using System;
using System.Collections.Generic;
using Simulation;
using UnityEngine;

namespace UnityEditor.TestTools.TestRunner.Api
{
    [Flags]
    public enum TestMode
    {
        EditMode = 1,
        PlayMode = 2,
    }

    public enum TestStatus
    {
        Inconclusive,
        Skipped,
        Passed,
        Failed,
    }

    public enum RunState
    {
        NotRunnable,
        Runnable,
        Explicit,
        Skipped,
        Ignored,
    }

    public interface ITestAdaptor
    {
        string FullName { get; }

        bool IsSuite { get; }

        IEnumerable<ITestAdaptor> Children { get; }

        string[] Categories { get; }

        RunState RunState { get; }
    }

    public interface ITestResultAdaptor
    {
        ITestAdaptor Test { get; }

        string FullName { get; }

        TestStatus TestStatus { get; }

        double Duration { get; }

        string Message { get; }

        string StackTrace { get; }

        IEnumerable<ITestResultAdaptor> Children { get; }
    }

    public interface ICallbacks
    {
        void RunStarted(ITestAdaptor testsToRun);

        void RunFinished(ITestResultAdaptor result);

        void TestStarted(ITestAdaptor test);

        void TestFinished(ITestResultAdaptor result);
    }

    public interface IErrorCallbacks : ICallbacks
    {
        void OnError(string message);
    }

    public class Filter
    {
        public TestMode testMode;
        public string[] testNames;
    }

    public class ExecutionSettings
    {
        public Filter[] filters;

        public ExecutionSettings(params Filter[] filtersToExecute) => filters = filtersToExecute;
    }

    public class TestRunnerApi : ScriptableObject
    {
        public static bool CancelTestRun(string guid) => TestJob.Cancel(guid);

        public string Execute(ExecutionSettings executionSettings) => TestJob.Start(executionSettings.filters[0]);

        public void RegisterCallbacks<T>(T testCallbacks, int priority = 0) where T : ICallbacks =>
            TestJob.Listeners.Add(testCallbacks);

        /// <summary>Answers in a later update, and never if the domain is reloaded first.</summary>
        public void RetrieveTestList(TestMode testMode, Action<ITestAdaptor> callback)
        {
            EditorApplication.update += Answer;

            void Answer()
            {
                EditorApplication.update -= Answer;
                callback(TestNode.Find(testMode));
            }
        }
    }
}
