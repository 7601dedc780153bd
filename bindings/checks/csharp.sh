need_dotnet
cp -r "$here/csharp/." .
rm -r package

# By way of git, as the Package Manager would fetch it.
install csharp published 'org.parlour.engine-*.tgz'
git -C published init --quiet
git -C published add .
git -C published -c user.name=check -c user.email=check@example.org commit --quiet --message Package
git clone --quiet published package
(cd package && find . -mindepth 1 \( -name '.*' -o -name '*~' \) -prune -o ! -name '*.meta' -printf '%p.meta\n' | xargs -d '\n' ls >/dev/null)
[ -z "$(grep -rh --include '*.meta' ^guid package | sort | uniq -d)" ]

export LD_LIBRARY_PATH=$work/package/Runtime/Plugins LC_ALL=C.UTF-8
for project in Tests Sample UnityTests; do dotnet build $project -c Release -o net -v quiet -m:1 --disable-build-servers >&2; done
tested dotnet net/Tests.dll
cp net/Parlour.dll .
mcs -r:Parlour.dll -r:Facades/netstandard.dll Tests/Program.cs -out:tests.exe
tested mono tests.exe
mkdir Assets
cp -r package/Samples~/Ferry Assets/Sample
"$parlour" compile tavern -o Assets/Sample/World/tavern.parlourc >/dev/null
dotnet net/UnityTests.dll
dotnet net/Sample.dll >story
timed=(dotnet net/Tests.dll time)
