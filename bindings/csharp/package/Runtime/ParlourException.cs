#nullable enable
using System;
using System.Collections.Generic;

namespace Parlour
{
    /// <summary>The world refused.</summary>
    public sealed class ParlourException : Exception
    {
        /// <summary><c>invalid</c>, <c>request</c>, <c>save</c>, <c>fault</c>, <c>argument</c> or <c>panic</c>.</summary>
        public string Kind { get; }

        /// <summary>For faulty source, each with its file and line.</summary>
        public IReadOnlyList<Problem> Problems { get; }

        internal ParlourException(object? json) : base((string?)Json.Field(json, "message"))
        {
            object? detail = Json.Field(json, "detail");
            Kind = (string)Json.Field(json, "error")!;
            Problems = Kind == "fault" ? new[] { new Problem(detail) } : Json.List(detail, own => new Problem(own));
        }
    }
}
