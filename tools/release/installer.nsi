; The Windows installer. make.py defines VERSION, PROGRAM (the built folder), ICON and INSTALLER.
; It installs for one user and never asks for admin rights. With /ALLUSERS it must have them already.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib
; By default a silent installation skips a file that it cannot write, and exits with 0.
AllowSkipFiles off
Name "Token Tower"
BrandingText "Token Tower ${VERSION}"
OutFile "${INSTALLER}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Token Tower"
VIAddVersionKey FileDescription "Token Tower installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See Licences.txt"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\TokenTower"
!define GAME "$INSTDIR\Token Tower.exe"
!define COMMANDS "$INSTDIR\token-tower.exe"
!define SHORTCUT "$SMPROGRAMS\Token Tower.lnk"

; Windows' own numbers, which deployment tools know.
!define ACCESS_DENIED 5
!define FILE_IN_USE 32
!define NEEDS_ADMIN 740

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${GAME}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Token Tower will be removed. Players' progress is kept."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail STATUS MESSAGE
    MessageBox MB_ICONSTOP "${MESSAGE}" /SD IDOK
    SetErrorLevel ${STATUS}
    Quit
!macroend

!macro ActForAllUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != "Admin"
        !insertmacro Fail ${NEEDS_ADMIN} "To do this for all users, run it as an administrator."
    ${EndIf}
    SetShellVarContext all
!macroend

; A running program cannot be opened for writing.
!macro RequireClosed FILE
    ${If} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${If} ${Errors}
            !insertmacro Fail ${FILE_IN_USE} "${FILE} is in use or protected. Close Token Tower and try again."
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

!macro RequireRemoved PATH
    ${If} ${FileExists} "${PATH}"
        !insertmacro Fail ${FILE_IN_USE} "${PATH} could not be removed: it is in use or protected."
    ${EndIf}
!macroend

!macro RemoveFile FILE
    Delete "${FILE}"
    !insertmacro RequireRemoved "${FILE}"
!macroend

; Only our own files go: class.json, level packs and data kept beside the program stay.
!macro RemoveProgram
    !insertmacro RequireClosed "${GAME}"
    !insertmacro RequireClosed "${COMMANDS}"
    ${If} ${FileExists} "$INSTDIR\_internal\assets\icons\token-tower.svg"
    ${OrIf} ${FileExists} "${GAME}"
        RMDir /r "$INSTDIR\_internal"
        !insertmacro RequireRemoved "$INSTDIR\_internal"
        !insertmacro RemoveFile "$INSTDIR\Licences.txt"
    ${EndIf}
    !insertmacro RemoveFile "${COMMANDS}"
    ; Removed last, so that a retry after a failure still recognises the directory.
    !insertmacro RemoveFile "${GAME}"
!macroend

Function .onInit
    SetRegView 64
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/ALLUSERS" $1
    ${If} ${Errors}
        StrCpy $2 "$LOCALAPPDATA\Programs\Token Tower"
    ${Else}
        !insertmacro ActForAllUsers
        StrCpy $2 "$PROGRAMFILES64\Token Tower"
    ${EndIf}
    ; The folder given with /D=, else that of an earlier version, else the usual one.
    ${IfThen} $INSTDIR == "" ${|} ReadRegStr $INSTDIR SHCTX "${KEY}" InstallLocation ${|}
    ${IfThen} $INSTDIR == "" ${|} StrCpy $INSTDIR $2 ${|}
FunctionEnd

Section
    !insertmacro RemoveProgram
    ClearErrors
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ${If} ${Errors}
        !insertmacro Fail ${ACCESS_DENIED} "Nothing can be written in $INSTDIR. Choose another folder."
    ${EndIf}
    File /r "${PROGRAM}\*"
    ClearErrors
    CreateShortcut "${SHORTCUT}" "${GAME}"

    WriteRegStr SHCTX "${KEY}" DisplayName "Token Tower"
    WriteRegStr SHCTX "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${KEY}" DisplayIcon "${GAME}"
    WriteRegStr SHCTX "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr SHCTX "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr SHCTX "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD SHCTX "${KEY}" NoModify 1
    WriteRegDWORD SHCTX "${KEY}" NoRepair 1
    ${If} ${Errors}
        !insertmacro Fail ${ACCESS_DENIED} "The Start menu shortcut or the registry key could not be written."
    ${EndIf}
SectionEnd

Function un.onInit
    SetRegView 64
    ReadRegStr $0 HKLM "${KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        !insertmacro ActForAllUsers
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro RemoveProgram
    !insertmacro RemoveFile "${SHORTCUT}"
    ; With _?= the uninstaller is the running process, and stays for its caller to delete.
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey SHCTX "${KEY}"
SectionEnd
